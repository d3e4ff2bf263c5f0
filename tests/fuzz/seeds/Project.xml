<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup Condition="'$(Configuration)' == 'Debug' And !(Exists('x') Or $(A) != b)">
    <TargetFramework>net8.0</TargetFramework>
    <DefineConstants>$(DefineConstants);A</DefineConstants>
  </PropertyGroup>
  <Import Project="P.csproj" />
  <Choose><When Condition="true"><ItemGroup>
    <Compile Include="A.cs;src%2FB.cs" Exclude="src\B?.cs" />
    <Compile Remove="A.*" />
    <Using Include="System.Math" Alias="M" />
    <ProjectReference Include="P.csproj" />
  </ItemGroup></When></Choose>
</Project>
